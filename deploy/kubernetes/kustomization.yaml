apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [broker.yaml, frontend.yaml, worker.yaml, network-policy.yaml]
components: [pod]
configMapGenerator:
  - name: pricebuster-config
    files: [pricebuster.toml, prices.csv]
    # The name stays the same, so the running pods get a changed file and reload it.
    options: { disableNameSuffixHash: true }
