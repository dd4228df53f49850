"""How Agones sizes, updates and allocates from a fleet, for trying manifests with no cluster.

The rules are from reading its packages fleets, fleetautoscalers and gameserversets. It knows what
our manifests use: the strategy Recreate, the policy Buffer, overflow labels and one counter.
"""

from dataclasses import dataclass, field

START_STEPS = 3


@dataclass(eq=False)
class GameServer:
    version: int
    labels: dict
    steps_to_start: int = START_STEPS
    match_ends: list = field(default_factory=list)

    @property
    def state(self):
        """One daemon of a fleet. It goes back to Ready by itself after its last match."""
        return "Starting" if self.steps_to_start else "Allocated" if self.match_ends else "Ready"


class Cluster:
    def __init__(self, fleet, autoscaler, allocation):
        self.fleet, self.allocation = fleet["spec"], allocation["spec"]
        assert self.fleet["strategy"] == {"type": "Recreate"}
        assert autoscaler["spec"]["policy"]["type"] == "Buffer"
        self.buffer = autoscaler["spec"]["policy"]["buffer"]
        self.labels = {"agones.dev/fleet": fleet["metadata"]["name"]}
        counter = self.fleet["template"]["spec"]["counters"]["worlds"]
        self.room = counter["capacity"] - counter["count"]
        self.servers, self.version, self.now, self.replicas = [], 0, 0, 0
        self.apply()

    def apply(self):
        """Applies a new image to the fleet, as kubectl would."""
        self.version += 1
        self.replicas = self.fleet.get("replicas", self.replicas)

    def step(self):
        """One round of the controllers, and then of the autoscaler."""
        self.now += 1
        for server in self.servers:
            server.steps_to_start = max(server.steps_to_start - 1, 0)
            server.match_ends = [end for end in server.match_ends if end > self.now]
        for version in range(1, self.version):
            self._scale_set(version, 0)
        old = sum(server.version != self.version for server in self.servers)
        self._scale_set(self.version, max(self.replicas - old, 0))
        wanted = sum(s.state == "Allocated" for s in self.servers) + self.buffer["bufferSize"]
        self.replicas = min(max(wanted, self.buffer["minReplicas"]), self.buffer["maxReplicas"])

    def _scale_set(self, version, replicas):
        """A set never deletes an allocated server, and labels those beyond its size."""
        members = [server for server in self.servers if server.version == version]
        allocated = [server for server in members if server.state == "Allocated"]
        others = [server for server in members if server.state != "Allocated"]
        for server in others[max(replicas - len(allocated), 0) :]:
            self.servers.remove(server)
        for server in allocated[replicas:]:
            server.labels |= self.fleet["allocationOverflow"]["labels"]
        for _ in range(replicas - len(members)):
            self.servers.append(GameServer(version, dict(self.labels)))

    def _is_selected(self, server, selector):
        expressions = selector.get("matchExpressions", ())
        assert all(expression["operator"] == "DoesNotExist" for expression in expressions)
        return (
            server.state == selector["gameServerState"]
            and selector["matchLabels"].items() <= server.labels.items()
            and not any(expression["key"] in server.labels for expression in expressions)
            and self.room - len(server.match_ends) >= selector["counters"]["worlds"]["minAvailable"]
        )

    def start_match(self, steps):
        """Gives the fullest server of the first selector that finds any, or None."""
        for selector in self.allocation["selectors"]:
            if found := [server for server in self.servers if self._is_selected(server, selector)]:
                server = max(found, key=lambda server: len(server.match_ends))
                server.match_ends.append(self.now + steps)
                return server
        return None
