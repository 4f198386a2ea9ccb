apiVersion: apps/v1
kind: Deployment
metadata:
  name: pricebuster-worker
spec:
  # A new worker needs time to load its feeds before an old one leaves.
  minReadySeconds: 30
  selector:
    matchLabels: { app.kubernetes.io/component: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/component: worker }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: worker }
      containers:
        - name: pricebuster
          args: [worker, --admin-listen, "0.0.0.0:9100"]
          envFrom:
            - secretRef: { name: pricebuster-secrets, optional: true }
          ports:
            - { name: http, containerPort: 9100 }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 3
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 2Gi }
      volumes:
        - name: keys
          secret:
            secretName: pricebuster-keys
            defaultMode: 288 # 0440
            items:
              - { key: worker.key, path: worker.key }
              - { key: broker.pub, path: broker.pub }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pricebuster-worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/component: worker }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: pricebuster-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: pricebuster-worker }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
