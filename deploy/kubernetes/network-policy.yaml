# Anyone may reach the front ends, and only front ends, workers and watchers may reach the brokers.
# Metrics are open to namespaces with the label pricebuster-metrics=true. Egress is free, as workers call shops.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pricebuster
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: pricebuster }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
    - ports: [{ port: 5555 }]
      from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: pricebuster }
            matchExpressions: [{ key: app.kubernetes.io/component, operator: In, values: [frontend, worker, watcher] }]
    - ports: [{ port: 9100 }]
      from:
        - namespaceSelector:
            matchLabels: { pricebuster-metrics: "true" }
