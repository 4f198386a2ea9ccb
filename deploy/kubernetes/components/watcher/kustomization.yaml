# Adds watchers. The configuration needs a [store] that names your own PostgreSQL server.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [workload]
