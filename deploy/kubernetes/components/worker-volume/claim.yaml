apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: pricebuster-worker-state
  labels: { app.kubernetes.io/name: pricebuster }
spec:
  # Workers on several nodes write to it.
  accessModes: [ReadWriteMany]
  resources: { requests: { storage: 10Gi } }
