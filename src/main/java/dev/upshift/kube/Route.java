package dev.upshift.kube;

/** Finds the API server. It is asked again after every failed connection, so it remembers nothing. */
interface Route {
    Connection connect();
}
