package dev.upshift.kube.client;

/** Finds the API server. It is called again after every failed connection, so it must not cache its result. */
public interface ApiRoute {
    ApiConnection connect();
}
