"""A real Ray cluster that speaks to nothing but loopback."""

import contextlib
import os
import secrets
import tempfile
from unittest import mock

# Ray reads these when it is imported.
os.environ.update(
    RAY_USAGE_STATS_ENABLED="0",
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # On any system: use 127.0.0.1, and look for no other address.
    RAY_AUTH_TOKEN=secrets.token_hex(),  # Or Ray would keep one in the home folder.
    RAY_DATA_DISABLE_PROGRESS_BARS="1",
    AWS_EC2_METADATA_DISABLED="true",
)

import ray
from ray.cluster_utils import Cluster

NODE = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "object_store_memory": 200 << 20}


@contextlib.contextmanager
def two_nodes(**second_node):
    # Even with the dashboard and usage reporting off, the head's API server asks cloud providers' metadata
    # addresses where it is running. Ray Data does not need it, so it is not started.
    with (
        tempfile.TemporaryDirectory(prefix="ray") as folder,
        mock.patch("ray._private.node.Node.start_api_server"),
        mock.patch.dict(os.environ, RAY_TMPDIR=folder),
    ):
        cluster = Cluster()
        try:
            cluster.add_node(include_dashboard=False, no_monitor=True, **NODE)
            cluster.add_node(**NODE | second_node)
            ray.init(address=cluster.address, _node_ip_address="127.0.0.1", log_to_driver=False)
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"] * 2
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()
