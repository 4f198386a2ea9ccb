apiVersion: apps/v1
kind: Deployment
metadata:
  name: pricebuster-frontend
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: frontend }
  template:
    metadata:
      labels: { app.kubernetes.io/component: frontend }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: frontend }
      containers:
        - name: pricebuster
          args: [frontend, --listen, "0.0.0.0:8080", --admin-listen, "0.0.0.0:9100"]
          envFrom:
            - secretRef: { name: pricebuster-frontend-secrets, optional: true }
          ports:
            - { name: http, containerPort: 8080 }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 3
            timeoutSeconds: 5
          # The Service needs a moment to stop sending requests here.
          lifecycle:
            preStop: { exec: { command: [sleep, "5"] } }
          resources:
            requests: { cpu: 200m, memory: 256Mi }
            limits: { memory: 1536Mi }
      volumes:
        - name: keys
          secret:
            secretName: pricebuster-keys
            defaultMode: 288 # 0440
            items:
              - { key: frontend.key, path: frontend.key }
              - { key: broker.pub, path: broker.pub }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pricebuster-frontend
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/component: frontend }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: pricebuster-frontend
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: pricebuster-frontend }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 350m }
---
apiVersion: v1
kind: Service
metadata:
  name: pricebuster
spec:
  selector: { app.kubernetes.io/component: frontend }
  ports: [{ name: http, port: 80, targetPort: http }]
