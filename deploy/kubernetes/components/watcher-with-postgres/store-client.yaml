apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: pricebuster
          env:
            - { name: STORE_URL, value: "postgresql://pricebuster@pricebuster-postgres/pricebuster" }
            # Outside the URL, a password needs no escaping.
            - name: PGPASSWORD
              valueFrom: { secretKeyRef: { name: pricebuster-postgres, key: password } }
