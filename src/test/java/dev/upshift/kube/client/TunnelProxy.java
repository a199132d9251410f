package dev.upshift.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP proxy that leads every CONNECT to one loopback port, and notes what it was asked. */
final class TunnelProxy implements AutoCloseable {
    final List<String> requests = new CopyOnWriteArrayList<>();

    private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    TunnelProxy(int targetPort) throws IOException {
        threads.submit(() -> {
            while (true) {
                tunnel(listener.accept(), new Socket(InetAddress.getLoopbackAddress(), targetPort));
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    private void tunnel(Socket client, Socket target) throws IOException {
        sockets.addAll(List.of(client, target));
        BufferedReader head = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        requests.add(head.lines().takeWhile(line -> !line.isEmpty()).collect(joining("\n")));
        client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        threads.submit(() -> client.getInputStream().transferTo(target.getOutputStream()));
        threads.submit(() -> target.getInputStream().transferTo(client.getOutputStream()));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdown();
    }
}
