apiVersion: v2
name: helpers
type: library
version: 1.0.0
