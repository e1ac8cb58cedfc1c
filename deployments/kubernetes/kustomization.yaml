# What differs from one cluster to the next. docs/reference/deployment.md lists the two secrets to make first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bidscreen
resources:
  - base
components:
  - scaling # needs KEDA
images:
  - name: bidscreen
    newName: images.example.org/bidscreen
    newTag: v0.1.0
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - BIDSCREEN_BROKERS=kafka.example.org:9093
      - BIDSCREEN_KAFKA_USER=bidscreen
      - BIDSCREEN_HTTP_HOST=bidscreen.example.org,gateway.bidscreen.svc,console.bidscreen.svc
