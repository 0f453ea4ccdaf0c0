# The services restart until this has created their roles.
apiVersion: batch/v1
kind: Job
metadata: { name: iod-migrate }
spec:
  # Deleted when done, so that the next `kubectl apply` runs it again.
  ttlSecondsAfterFinished: 60
  template:
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: migrate
          image: iod
          command: [iod, migrate, --passwords, /secrets]
          resources: { limits: { memory: 512Mi } }
          env:
            - { name: DATABASE_URL, value: "postgres://iod@iod-postgres/iod" }
            - name: PGPASSWORD
              valueFrom: { secretKeyRef: { name: iod-passwords, key: owner } }
          volumeMounts: [{ name: passwords, mountPath: /secrets, readOnly: true }]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes:
        - name: passwords
          secret:
            secretName: iod-passwords
            items:
              - { key: ingest, path: ingest/password }
              - { key: predictor, path: predictor/password }
              - { key: trainer, path: trainer/password }
              - { key: gateway, path: gateway/password }
