# Finds a daemon with room for one more world: kubectl create -f allocation.yaml -o yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  # In order: a daemon that is in use, an idle one, and last one that an update has retired, so
  # that matches still start while a new daemon does.
  selectors:
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: jounce}
      matchExpressions:
        - {key: jounce/retired, operator: DoesNotExist}
      counters:
        worlds: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: jounce}
      counters:
        worlds: {minAvailable: 1}
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: jounce}
      counters:
        worlds: {minAvailable: 1}
  # The fullest first, so that the others empty.
  priorities:
    - {type: Counter, key: worlds, order: Ascending}
  # This holds the place until the daemon next sends its own count.
  counters:
    worlds: {action: Increment, amount: 1}
