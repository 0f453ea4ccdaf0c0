# What the four services have in common.
apiVersion: apps/v1
kind: Deployment
metadata: { name: every }
spec:
  template:
    metadata:
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9090" }
    spec:
      automountServiceAccountToken: false
      # Its variables would be named IOD_*, like our settings.
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, fsGroup: 10001, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: service
          envFrom: [{ configMapRef: { name: iod-settings } }]
          ports: [{ name: operations, containerPort: 9090 }]
          # Health and not readiness: the gateway serves the last outlook while Postgres is away.
          readinessProbe: { httpGet: { path: /healthz, port: operations } }
          livenessProbe:
            httpGet: { path: /healthz, port: operations }
            initialDelaySeconds: 60
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          # For downloads, and for libnetcdf, which can write only to a file.
          volumeMounts: [{ name: temporary, mountPath: /tmp }]
      volumes: [{ name: temporary, emptyDir: {} }]
