apiVersion: apps/v1
kind: Deployment
metadata:
  name: pricebuster-watcher
spec:
  # One is enough, as checks and alerts wait in the store while it is away. More share the work.
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/component: watcher }
  template:
    metadata:
      labels: { app.kubernetes.io/component: watcher }
    spec:
      containers:
        - name: pricebuster
          args: [watcher, --admin-listen, "0.0.0.0:9100"]
          # It searches as a front end does, with the same secrets and key.
          envFrom:
            - secretRef: { name: pricebuster-frontend-secrets, optional: true }
          readinessProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 3
            timeoutSeconds: 5
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 1Gi }
      volumes:
        - name: keys
          secret:
            secretName: pricebuster-keys
            defaultMode: 288 # 0440
            items:
              - { key: frontend.key, path: frontend.key }
              - { key: broker.pub, path: broker.pub }
