apiVersion: apps/v1
kind: Deployment
metadata:
  name: pricebuster-worker
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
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
          # It is ready once it has loaded its feeds and reached a broker. Only then does an old worker leave.
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 3
            timeoutSeconds: 5
          resources:
            requests: { cpu: 200m, memory: 256Mi }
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
        target: { type: AverageValue, averageValue: 350m }
