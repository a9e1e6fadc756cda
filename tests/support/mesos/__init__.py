"""A strict stand-in for a Mesos master and its agents, held to the wire logs in traces/.

It shares no code with Rendler, so that a misreading of the protocol cannot cancel itself out.
Where the traces are silent it follows the source of Mesos 1.12.
"""

from tests.support.mesos.cluster import Cluster

__all__ = ["Cluster"]
