# Adds watchers and one PostgreSQL server for their store. It needs the Secret pricebuster-postgres with the key
# `password`, and url = "${STORE_URL}" under [store] in the configuration.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [postgres.yaml]
components: [../watcher]
images:
  - name: pricebuster-postgres
    newTag: 0.1.0
patches:
  - path: store-client.yaml
    target: { kind: Deployment, name: "pricebuster-(frontend|watcher)" }
