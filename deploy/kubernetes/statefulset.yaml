# Daemons with a GPU and a disk each, without Agones. docs/run-a-server/deploy.md has the steps.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: jounce
spec:
  serviceName: jounce
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: jounce
  template:
    metadata:
      labels:
        app.kubernetes.io/name: jounce
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7401"
    spec:
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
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
            - {name: JOUNCE_REQUIRE_GPU, value: "1"}
            # The worlds come back with the pod, so a stop does not wait for players to leave.
            - {name: JOUNCE_DRAIN, value: "0"}
            - {name: JOUNCE_GRACE, value: "120"}
            - {name: JOUNCE_LOG_FORMAT, value: json}
            - {name: JOUNCE_KEY_FILE, value: /etc/jounce/jounce.key}
            # So that a token is good at one daemon only.
            - name: JOUNCE_AUDIENCE
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          ports:
            - {name: game, containerPort: 7400}
            - {name: game-udp, containerPort: 7400, protocol: UDP}
            - {name: metrics, containerPort: 7401}
            - {name: web, containerPort: 7402}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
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
            - {name: state, mountPath: /var/lib/jounce}
      volumes:
        - name: secrets
          secret: {secretName: jounce, defaultMode: 288} # 0440
        - name: shaders
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
# Gives game logic a name for each daemon: jounce-0.jounce, and so on.
apiVersion: v1
kind: Service
metadata:
  name: jounce
spec:
  clusterIP: None
  # A daemon that drains is not ready, but still serves logic and players who resume.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: jounce
  ports:
    - {name: game, port: 7400}
    - {name: metrics, port: 7401}
---
# The players' way in. A world lives in one daemon, so each replica needs a Service like this.
apiVersion: v1
kind: Service
metadata:
  name: jounce-0
spec:
  type: LoadBalancer
  # Keeps the players' addresses, by which the daemon limits handshakes.
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector:
    statefulset.kubernetes.io/pod-name: jounce-0
  ports:
    - {name: game, port: 7400}
    - {name: game-udp, port: 7400, protocol: UDP}
    - {name: web, port: 7402}
