apiVersion: apps/v1
kind: StatefulSet
metadata: { name: iod-postgres }
spec:
  serviceName: iod-postgres
  selector: { matchLabels: { app: iod-postgres } }
  template:
    metadata: { labels: { app: iod-postgres } }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999 }
      containers:
        - name: postgres
          image: postgres:17-bookworm
          args: [-c, max_connections=300, -c, tcp_keepalives_idle=60]
          env:
            - { name: PGDATA, value: /var/lib/postgresql/data/cluster }
            - { name: POSTGRES_USER, value: iod }
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: iod-passwords, key: owner } }
          readinessProbe: { exec: { command: [pg_isready, --host=127.0.0.1, --username=iod] } }
          resources: { requests: { cpu: 250m, memory: 512Mi }, limits: { memory: 2Gi } }
          volumeMounts: [{ name: database, mountPath: /var/lib/postgresql/data }]
  volumeClaimTemplates:
    - metadata: { name: database }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 10Gi } }
---
apiVersion: v1
kind: Service
metadata: { name: iod-postgres }
spec:
  selector: { app: iod-postgres }
  ports: [{ name: postgres, port: 5432 }]
