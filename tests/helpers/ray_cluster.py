"""A Ray cluster of two nodes on loopback. It prints its address, and shuts down at the end of stdin."""

import os
import sys

if __name__ == "__main__":
    # Ray reads these on import. Without the second, it finds its address by routing to a public one.
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # The dashboard's process queries the cloud metadata addresses, even with usage statistics off.
    assert hasattr(Node, "start_api_server")
    Node.start_api_server = lambda *arguments, **settings: None
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "include_dashboard": False}
    node["resources"] = {"TPU": 0}  # A node that detects a TPU queries the metadata server too.
    cluster = Cluster(initialize_head=True, head_node_args=node | {"no_monitor": True})
    try:
        cluster.add_node(**node)
        print(cluster.address, flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()
