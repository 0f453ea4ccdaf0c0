# First: deploy/generate-secrets deploy/kubernetes/secrets
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [postgres.yaml, migrate.yaml, services.yaml]

# Set newName to where you have pushed the image.
images:
  - { name: iod, newName: iod, newTag: local }

# Every service gets all of these settings. CDSAPI_KEY and IOD_API_TOKEN go in a secret `iod-keys`.
configMapGenerator:
  - name: iod-settings
    literals: [IOD_SOURCE=live]

secretGenerator:
  - name: iod-passwords
    files:
      - owner=secrets/owner/password
      - ingest=secrets/ingest/password
      - predictor=secrets/predictor/password
      - trainer=secrets/trainer/password
      - gateway=secrets/gateway/password

patches:
  - path: service-defaults.yaml
    target: { kind: Deployment }
