"""DataFrame -> chart."""
