"""What executors and tasks ask of an agent.

Executors hold the resources. Tasks ask for very little, so that several can wait on an
executor between two offers. Two browsers, a compare and a crawl executor fit in 2 CPUs and 4 GB.
"""

from rendler.mesos.resources import Amount
from rendler_executors.messages import Kind

EXECUTORS = {
    Kind.RENDER: Amount(700, 1536),
    Kind.COMPARE: Amount(350, 640),
    Kind.CRAWL: Amount(100, 192),
}
TASK = Amount(1, 1)
LONGEST_QUEUE = 20
# Kept free beside each executor, for its tasks. An agent that is completely full makes no offers.
ROOM = TASK * 25
# Each agent has a compare and a crawl executor for this many browsers.
BROWSERS_PER_HELPER = 2
