# The label, image and pod settings that the base and the watcher share.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: { app.kubernetes.io/name: pricebuster }
    includeSelectors: true
images:
  - name: pricebuster
    newTag: 0.1.0
patches:
  - path: pod.yaml
    target: { kind: "Deployment|StatefulSet" }
