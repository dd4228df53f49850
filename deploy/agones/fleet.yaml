# Daemons with a GPU and up to 256 worlds each. docs/run-a-server/deploy.md has the steps.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: jounce
spec:
  # The autoscaler sets `replicas`, from 0 too. A number here would come back with each apply, and
  # retire the allocated daemons beyond it.
  scheduling: Packed
  # This retires all old daemons in one step, so that none of them fills up while it waits its turn.
  strategy: {type: Recreate}
  # An update leaves allocated daemons running. This label sends new worlds elsewhere.
  allocationOverflow:
    labels:
      jounce/retired: "true"
  template:
    spec:
      ports:
        # A client sends its datagrams to the port of its stream, so the two must share a number.
        - {name: game, portPolicy: Dynamic, containerPort: 7400, protocol: TCPUDP}
        - {name: web, portPolicy: Dynamic, containerPort: 7402, protocol: TCP}
      health:
        initialDelaySeconds: 60
        periodSeconds: 5
        failureThreshold: 3
      counters:
        # The daemon keeps both numbers up to date. It starts with one world, `default`.
        worlds: {count: 1, capacity: 256}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: jounce
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7401"
        spec:
          terminationGracePeriodSeconds: 630
          # Or a Service's name could set a JOUNCE_ variable.
          enableServiceLinks: false
          tolerations:
            - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
          securityContext:
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: jounce
              image: registry.example/jounce:0.1.0
              env:
                - {name: JOUNCE_WORLD, value: ""} # and not the demo
                - {name: JOUNCE_AGONES, value: "1"}
                - {name: JOUNCE_REQUIRE_GPU, value: "1"}
                - {name: JOUNCE_MAX_WORLDS, value: "256"}
                - {name: JOUNCE_DRAIN, value: "600"}
                - {name: JOUNCE_LOG_FORMAT, value: json}
                - {name: JOUNCE_KEY_FILE, value: /etc/jounce/jounce.key}
                # Agones replaces a failed daemon with a new one, which could not use its checkpoints.
                - {name: JOUNCE_STATE_DIR, value: ""}
                # The pod has its GameServer's name, so a token is good at one daemon only.
                - name: JOUNCE_AUDIENCE
                  valueFrom:
                    fieldRef: {fieldPath: metadata.name}
              ports:
                - {name: metrics, containerPort: 7401}
              resources:
                requests: {cpu: "4", memory: 4Gi}
                limits: {memory: 4Gi, nvidia.com/gpu: "1"}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: secrets, mountPath: /etc/jounce, readOnly: true}
                - {name: shaders, mountPath: /var/cache/jounce}
          volumes:
            - name: secrets
              secret: {secretName: jounce, defaultMode: 288} # 0440
            - name: shaders
              emptyDir: {}
