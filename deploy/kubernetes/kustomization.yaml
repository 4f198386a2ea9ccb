apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs: { app.kubernetes.io/name: pricebuster }
    includeSelectors: true
resources: [broker.yaml, frontend.yaml, worker.yaml, network-policy.yaml]
configMapGenerator:
  - name: pricebuster-config
    files: [pricebuster.toml, prices.csv]
images:
  - name: pricebuster
    newTag: 0.1.0
patches:
  - path: pod.yaml
    target: { kind: "Deployment|StatefulSet" }
