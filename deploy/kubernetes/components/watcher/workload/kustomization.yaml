# A kustomization of its own, so that the shared pod settings are not applied to the base a second time.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [watcher.yaml]
components: [../../../pod]
