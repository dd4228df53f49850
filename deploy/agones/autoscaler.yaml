# Keeps one idle daemon beside those that have matches, and up to ten in all. A new GPU node takes
# minutes to come, so the idle one should have room for the matches that start in that time.
#
# The policy Counter does not suit this fleet. It counts the room on retired daemons, so an update
# gets no new one, and in Agones 1.41 it cannot scale from 0.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: jounce
spec:
  fleetName: jounce
  policy:
    type: Buffer
    buffer:
      bufferSize: 1
      minReplicas: 1
      maxReplicas: 10
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 10}
