apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pricebuster-broker
spec:
  # Each has a Service below, and an endpoint in pod/pod.yaml.
  replicas: 2
  serviceName: pricebuster-broker
  podManagementPolicy: Parallel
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
          # It is ready once workers and front ends have connected. A rolling restart and the disruption budget keep
          # the other broker until then.
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 3
            timeoutSeconds: 5
          resources:
            requests: { cpu: 200m, memory: 128Mi }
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
# The Service that a StatefulSet must name.
apiVersion: v1
kind: Service
metadata:
  name: pricebuster-broker
spec:
  selector: { app.kubernetes.io/component: broker }
  clusterIP: None
  publishNotReadyAddresses: true
  ports: [{ name: queue, port: 5555 }]
---
# Workers and front ends connect to these two. A Service keeps its address when its pod is replaced, whereas cluster DNS
# would give a pod's old address for 30 s. They must reach a broker before it is ready, or it never would be.
apiVersion: v1
kind: Service
metadata:
  name: pricebuster-broker-0
spec:
  selector: { statefulset.kubernetes.io/pod-name: pricebuster-broker-0 }
  publishNotReadyAddresses: true
  ports: [{ name: queue, port: 5555 }]
---
apiVersion: v1
kind: Service
metadata:
  name: pricebuster-broker-1
spec:
  selector: { statefulset.kubernetes.io/pod-name: pricebuster-broker-1 }
  publishNotReadyAddresses: true
  ports: [{ name: queue, port: 5555 }]
