"""From inputs to a graph: jobs, models, processes, and the public `Graph`."""
