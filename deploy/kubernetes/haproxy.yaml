apiVersion: apps/v1
kind: Deployment
metadata:
  name: browserd-haproxy
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: browserd-haproxy }
  template:
    metadata:
      labels: { app.kubernetes.io/name: browserd-haproxy }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The image's stop signal lets running calls finish. Streams are cut when this ends.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 99
        runAsGroup: 99
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: haproxy
          image: docker.io/library/haproxy:2.6
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - { name: LISTEN, value: ":8080" }
            - name: NAMESPACE
              valueFrom:
                fieldRef: { fieldPath: metadata.namespace }
            # HAProxy's resolver has no search path, so the names are whole.
            - { name: REPLICA_0, value: "browserd-0.browserd-replicas.$(NAMESPACE).svc.cluster.local:8080" }
            - { name: REPLICA_1, value: "browserd-1.browserd-replicas.$(NAMESPACE).svc.cluster.local:8080" }
            - { name: REPLICA_2, value: "browserd-2.browserd-replicas.$(NAMESPACE).svc.cluster.local:8080" }
          readinessProbe:
            httpGet: { path: /balancer, port: http }
            # Until it has found every replica, it would send contexts to the wrong one.
            initialDelaySeconds: 5
            periodSeconds: 5
          livenessProbe:
            httpGet: { path: /balancer, port: http }
            periodSeconds: 10
          lifecycle:
            # Keeps it listening until the Service has dropped it.
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { cpu: "1", memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /usr/local/etc/haproxy, readOnly: true }
      volumes:
        - name: config
          configMap: { name: browserd-haproxy }
---
apiVersion: v1
kind: Service
metadata:
  name: browserd
spec:
  selector: { app.kubernetes.io/name: browserd-haproxy }
  ports:
    - { name: http, port: 8080 }
