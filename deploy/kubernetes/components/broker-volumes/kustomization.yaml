# Gives each broker a persistent volume, so that the counts of quotas outlast the loss of all pods at once.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - patch: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: pricebuster-broker
      spec:
        template:
          spec:
            volumes:
              - { name: state, $patch: delete }
        volumeClaimTemplates:
          - metadata: { name: state }
            spec:
              accessModes: [ReadWriteOnce]
              resources: { requests: { storage: 1Gi } }
