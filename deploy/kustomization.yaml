# Three replicas behind HAProxy. docs/deployment.md says how to apply it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: browserd
resources:
  - kubernetes/replicas.yaml
  - kubernetes/haproxy.yaml
configMapGenerator:
  - name: browserd-config
    files: [config.json]
  - name: browserd-haproxy
    files: [haproxy.cfg]
images:
  # Name the image that you built and pushed.
  - name: browserd
    newName: registry.example.com/browserd
    newTag: latest
