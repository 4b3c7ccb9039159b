# shellcheck shell=bash
# The control plane and the name server, which dev/lab/node starts on the first node.

openssl req -x509 -newkey rsa:2048 -nodes -days 365 -keyout api.key -out api.crt -subj /CN=lab \
  -addext "subjectAltName=IP:127.0.0.1,IP:$NODE_IP,IP:10.96.0.1,DNS:kubernetes.default.svc" 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" >tokens.csv
kubectl config set-cluster lab --server "https://127.0.0.1:$LAB_PORT" --certificate-authority api.crt --embed-certs
kubectl config set-credentials admin --token "$token"
kubectl config set-context lab --cluster lab --user admin --namespace default
kubectl config use-context lab
sed "s/127.0.0.1/$NODE_IP/" "$KUBECONFIG" >kubeconfig-of-nodes

start /usr/bin/etcd --data-dir /var/lib/etcd-lab --listen-client-urls http://127.0.0.1:2379 \
  --advertise-client-urls http://127.0.0.1:2379
start kube-apiserver --etcd-servers http://127.0.0.1:2379 --secure-port "$LAB_PORT" --advertise-address "$NODE_IP" \
  --tls-cert-file api.crt --tls-private-key-file api.key --token-auth-file tokens.csv --authorization-mode RBAC \
  --service-cluster-ip-range "$SERVICES" --service-account-issuer https://kubernetes.default.svc \
  --service-account-key-file api.key --service-account-signing-key-file api.key \
  --kubelet-preferred-address-types InternalIP --enable-admission-plugins OwnerReferencesPermissionEnforcement \
  --feature-gates WatchList=false,SizeBasedListCostEstimate=false # both need a newer etcd than Debian's
start socat UNIX-LISTEN:api.sock,fork "TCP:127.0.0.1:$LAB_PORT,nodelay"
until kubectl get --raw /readyz &>/dev/null; do sleep 0.2; done

start kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 \
  --service-account-private-key-file api.key --root-ca-file api.crt --kube-api-qps 200 --kube-api-burst 400
start kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0

# The 30 s cache is what kubeadm and kind configure, so DNS delays here are the ones that users meet.
cat >Corefile <<CONF
cluster.local in-addr.arpa {
  bind $NODE_IP
  kubernetes {
    kubeconfig $KUBECONFIG lab
    pods insecure
    ttl 30
  }
  cache 30
}
. {
  bind $NODE_IP
  template ANY ANY {
    rcode NXDOMAIN
  }
}
CONF
start coredns -conf Corefile
