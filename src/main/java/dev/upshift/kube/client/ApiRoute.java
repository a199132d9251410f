package dev.upshift.kube.client;

/** Finds the API server. It is asked again after every failed connection, so it remembers nothing. */
public interface ApiRoute {
    ApiConnection connect();
}
