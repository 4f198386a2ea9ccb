apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pricebuster-postgres
  labels: { app.kubernetes.io/name: pricebuster-postgres }
spec:
  replicas: 1
  serviceName: pricebuster-postgres
  selector:
    matchLabels: { app.kubernetes.io/name: pricebuster-postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/name: pricebuster-postgres, app.kubernetes.io/component: postgres }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: pricebuster-postgres
          env:
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: pricebuster-postgres, key: password } }
          ports:
            - { name: postgres, containerPort: 5432 }
          readinessProbe:
            exec: { command: [pg_isready, --quiet, --host, 127.0.0.1] }
            periodSeconds: 3
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/pricebuster }
            - { name: socket, mountPath: /run/postgresql }
      volumes:
        - { name: socket, emptyDir: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 5Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: pricebuster-postgres
  labels: { app.kubernetes.io/name: pricebuster-postgres }
spec:
  selector: { app.kubernetes.io/name: pricebuster-postgres }
  ports: [{ name: postgres, port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pricebuster-postgres
  labels: { app.kubernetes.io/name: pricebuster-postgres }
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: pricebuster-postgres }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 5432 }]
      from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: pricebuster }
            matchExpressions: [{ key: app.kubernetes.io/component, operator: In, values: [frontend, watcher] }]
