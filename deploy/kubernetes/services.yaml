apiVersion: apps/v1
kind: Deployment
metadata: { name: iod-ingest }
spec:
  replicas: 1
  strategy: { type: Recreate }
  selector: { matchLabels: { app: iod-ingest } }
  template:
    metadata: { labels: { app: iod-ingest } }
    spec:
      containers:
        - name: service
          image: iod
          command: [iod-ingest]
          resources: { requests: { cpu: 100m, memory: 512Mi }, limits: { memory: 2Gi } }
          env:
            - { name: DATABASE_URL, value: "postgres://iod_ingest@iod-postgres/iod" }
            - name: PGPASSWORD
              valueFrom: { secretKeyRef: { name: iod-passwords, key: ingest } }
            - name: CDSAPI_KEY
              valueFrom: { secretKeyRef: { name: iod-keys, key: CDSAPI_KEY, optional: true } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: iod-predictor }
spec:
  replicas: 1
  strategy: { type: Recreate }
  selector: { matchLabels: { app: iod-predictor } }
  template:
    metadata: { labels: { app: iod-predictor } }
    spec:
      containers:
        - name: service
          image: iod
          command: [iod-predictor]
          resources: { requests: { cpu: 500m, memory: 512Mi }, limits: { memory: 2Gi } }
          env:
            - { name: DATABASE_URL, value: "postgres://iod_predictor@iod-postgres/iod" }
            - name: PGPASSWORD
              valueFrom: { secretKeyRef: { name: iod-passwords, key: predictor } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: iod-trainer }
spec:
  replicas: 2
  selector: { matchLabels: { app: iod-trainer } }
  template:
    metadata: { labels: { app: iod-trainer } }
    spec:
      containers:
        - name: service
          image: iod
          command: [iod-trainer]
          resources: { requests: { cpu: "1", memory: 512Mi }, limits: { memory: 2Gi } }
          env:
            - { name: DATABASE_URL, value: "postgres://iod_trainer@iod-postgres/iod" }
            - name: PGPASSWORD
              valueFrom: { secretKeyRef: { name: iod-passwords, key: trainer } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: iod-gateway }
spec:
  replicas: 2
  selector: { matchLabels: { app: iod-gateway } }
  template:
    metadata: { labels: { app: iod-gateway } }
    spec:
      containers:
        - name: service
          image: iod
          command: [iod-gateway]
          resources: { requests: { cpu: 100m, memory: 512Mi }, limits: { memory: 2Gi } }
          env:
            - { name: DATABASE_URL, value: "postgres://iod_gateway@iod-postgres/iod" }
            - name: PGPASSWORD
              valueFrom: { secretKeyRef: { name: iod-passwords, key: gateway } }
            - name: IOD_API_TOKEN
              valueFrom: { secretKeyRef: { name: iod-keys, key: IOD_API_TOKEN, optional: true } }
---
apiVersion: v1
kind: Service
metadata: { name: iod-gateway }
spec:
  selector: { app: iod-gateway }
  ports: [{ name: http, port: 80, targetPort: 8080 }]
