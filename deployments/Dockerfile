# From the root of the checkout: docker build -f deployments/Dockerfile -t bidscreen .
FROM golang:1.27 AS build
# A new volume takes the owner of the folder that it covers.
RUN mkdir -p /folders/tmp /folders/etc/bidscreen /folders/var/lib/bidscreen
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go install -trimpath -ldflags="-s -w" ./cmd/bidscreen ./deployments/healthcheck

FROM scratch
COPY --from=build --chown=65532:65532 /folders/ /
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /go/bin/bidscreen /go/bin/healthcheck /usr/local/bin/
COPY LICENSE /usr/share/doc/bidscreen/
USER 65532:65532
WORKDIR /var/lib/bidscreen
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/bidscreen"]
