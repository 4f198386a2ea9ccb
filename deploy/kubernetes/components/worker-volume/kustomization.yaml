# Gives all workers one persistent volume, so that a new pod starts from the feeds' last downloads.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [claim.yaml]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: pricebuster-worker
      spec:
        template:
          spec:
            volumes:
              - name: state
                emptyDir: null
                persistentVolumeClaim: { claimName: pricebuster-worker-state }
