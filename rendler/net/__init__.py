"""The one way to the network: a proxy, and the upstreams that give it responses."""
