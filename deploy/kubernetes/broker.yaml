apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pricebuster-broker
spec:
  # pod.yaml lists one endpoint for each.
  replicas: 2
  serviceName: pricebuster-broker
  podManagementPolicy: Parallel
  # Cluster DNS may give a replaced pod's old address for 30 s. The other broker must serve until then.
  minReadySeconds: 40
  selector:
    matchLabels: { app.kubernetes.io/component: broker }
  template:
    metadata:
      labels: { app.kubernetes.io/component: broker }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: broker }
      containers:
        - name: pricebuster
          args: [broker, --listen, "tcp://0.0.0.0:5555", --admin-listen, "0.0.0.0:9100"]
          ports:
            - { name: queue, containerPort: 5555 }
            - { name: http, containerPort: 9100 }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 3
          resources:
            requests: { cpu: 500m, memory: 128Mi }
            limits: { memory: 512Mi }
      volumes:
        - name: keys
          secret:
            secretName: pricebuster-keys
            defaultMode: 288 # 0440
            items:
              - { key: broker.key, path: broker.key }
              - { key: frontend.pub, path: frontend.pub }
              - { key: worker.pub, path: worker.pub }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pricebuster-broker
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/component: broker }
---
apiVersion: v1
kind: Service
metadata:
  name: pricebuster-broker
spec:
  selector: { app.kubernetes.io/component: broker }
  clusterIP: None
  publishNotReadyAddresses: true
  ports: [{ name: queue, port: 5555 }]
