package dev.upshift.lab.cluster;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus on loopback, which scrapes one target ten times a second. */
public record Prometheus(Child process, URI url) implements AutoCloseable {
    private static final String VERSION = "2.34.0";

    public static Prometheus scraping(URI target, Path folder) throws IOException {
        Path program = Programs.ofThisMachine().bin("prometheus", VERSION).resolve("prometheus");
        Path config = Files.writeString(
                Files.createDirectories(folder).resolve("prometheus.yaml"), """
                global: {scrape_interval: 100ms, scrape_timeout: 100ms}
                scrape_configs: [{job_name: shop, static_configs: [{targets: ["%s"]}]}]
                """.formatted(target.getAuthority()));
        String address = "127.0.0.1:" + Flags.freePort();
        List<String> flags = List.of(
                "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + address);
        return new Prometheus(
                Child.start(program, flags, folder.resolve("prometheus.log")), URI.create("http://" + address));
    }

    @Override
    public void close() {
        process.close();
    }
}
