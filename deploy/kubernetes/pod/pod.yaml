# What the pods of all roles have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9100" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Longer than the longest deadline, so that open searches finish.
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: pricebuster
          image: pricebuster
          env:
            - name: PRICEBUSTER_BROKERS
              value: tcp://pricebuster-broker-0:5555,tcp://pricebuster-broker-1:5555
            - { name: PRICEBUSTER_KEYS, value: /keys }
          ports:
            - { name: metrics, containerPort: 9100 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
          volumeMounts:
            - { name: config, mountPath: /etc/pricebuster, readOnly: true }
            - { name: keys, mountPath: /keys, readOnly: true }
            - { name: tmp, mountPath: /tmp }
            - { name: state, mountPath: /var/lib/pricebuster }
      volumes:
        - { name: config, configMap: { name: pricebuster-config } }
        - { name: tmp, emptyDir: {} }
        # It outlasts a container's restart. A new pod learns the quotas' counts from the other pods.
        - { name: state, emptyDir: {} }
