package dev.poolscope.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.poolscope.source.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** As much of the APIs of Kubernetes and Docker as the real clients need to list, watch and be refused. */
public final class StandInApi implements AutoCloseable {
    static final String HASH = "5d8f7c";

    private static final String PODS = "/api/v1/namespaces/shop/pods";
    private static final String DEPLOYMENTS = "/apis/apps/v1/namespaces/shop/deployments/";
    private static final Map<String, String> DISCOVERY = Map.of(
            "/api",
            "{'kind': 'APIVersions', 'versions': ['v1']}",
            "/apis",
            "{'kind': 'APIGroupList', 'groups': [{'name': 'apps', 'versions': [{'groupVersion': 'apps/v1',"
                    + " 'version': 'v1'}], 'preferredVersion': {'groupVersion': 'apps/v1', 'version': 'v1'}}]}",
            "/api/v1",
            resources("v1", "pods", "Pod", "po"),
            "/apis/apps/v1",
            resources("apps/v1", "deployments", "Deployment", "deploy"));

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Predicate<String> running;
    private final Map<String, ObjectNode> pods = new ConcurrentSkipListMap<>();
    private final Map<String, Integer> deployments = new ConcurrentHashMap<>();
    private final Set<String> containers = new ConcurrentSkipListSet<>();
    private final List<HttpExchange> watchers = new CopyOnWriteArrayList<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile String forbidden = "";

    StandInApi(Predicate<String> running) throws IOException {
        this.running = running;
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    /** Each path with its decoded query. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    /** Refuses the requests that match, as Kubernetes does for a missing right. */
    public void forbid(String pattern) {
        forbidden = pattern;
    }

    /** A name such as {@code shop-web-1} is a container of a Compose service. */
    public void addContainer(String name) {
        containers.add(name);
    }

    public void scale(String deployment, int replicas) {
        deployments.put(deployment, replicas);
    }

    /** A running pod with one container, {@code app}. The deployment wants as many as it has ever had, until it is scaled. */
    public void addPod(String deployment, String name) {
        var pod = (ObjectNode) json("""
                {'apiVersion': 'v1', 'kind': 'Pod',
                 'metadata': {'name': '%1$s', 'namespace': 'shop', 'uid': 'uid-%1$s', 'resourceVersion': '1',
                   'labels': {'app': '%2$s', 'pod-template-hash': '%3$s'},
                   'ownerReferences': [{'apiVersion': 'apps/v1', 'kind': 'ReplicaSet', 'name': '%2$s-%3$s', 'uid': 'r',
                     'controller': true}]},
                 'spec': {'containers': [{'name': 'app', 'env': [{'name': 'PASSWORD', 'value': 'pod-secret'}]}]},
                 'status': {'phase': 'Running', 'containerStatuses': [{'name': 'app', 'restartCount': 0,
                   'state': {'running': {}}}]}}
                """.formatted(name, deployment, HASH));
        pods.put(name, pod);
        deployments.merge(deployment, select("labelSelector=app=" + deployment).size(), Math::max);
        announce("ADDED", pod);
    }

    public void editPod(String name, Consumer<ObjectNode> edit) {
        ObjectNode pod = pods.get(name).deepCopy();
        edit.accept(pod);
        pods.put(name, pod);
        announce("MODIFIED", pod);
    }

    public void removePod(String name) {
        announce("DELETED", pods.remove(name));
    }

    /** Ends every watch, as an API server does from time to time. */
    public void endWatches() {
        watchers.forEach(HttpExchange::close);
        watchers.clear();
    }

    private synchronized void announce(String type, JsonNode pod) {
        for (HttpExchange watcher : watchers) {
            try {
                watcher.getResponseBody()
                        .write(("{\"type\":\"" + type + "\",\"object\":" + pod + "}\n")
                                .getBytes(StandardCharsets.UTF_8));
                watcher.getResponseBody().flush();
            } catch (IOException left) {
                watcher.close();
            }
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String query = Address.decode(
                String.valueOf(exchange.getRequestURI().getRawQuery()).replace('+', ' '));
        requests.add(path + "?" + query);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        String last = path.substring(path.lastIndexOf('/') + 1);
        if (path.matches("/_ping|/v1\\.\\d+/.*")) {
            docker(exchange, path);
        } else if ((path + "?" + query).matches(forbidden) || last.equals("exec")) {
            refuse(exchange, 403, "Forbidden", "pods is forbidden: User cannot do that in the namespace shop");
        } else if (DISCOVERY.containsKey(path)) {
            send(exchange, 200, json(DISCOVERY.get(path)));
        } else if (path.equals(PODS) && query.contains("watch=true")) {
            watch(exchange, query);
        } else if (path.matches("/api/v1/namespaces/[^/]+/pods")) {
            var list =
                    (ObjectNode) json("{'apiVersion': 'v1', 'kind': 'PodList', 'metadata': {'resourceVersion': '1'}}");
            list.putArray("items").addAll(path.equals(PODS) ? select(query) : List.of());
            send(exchange, 200, list);
        } else if (path.startsWith(PODS) && pods.containsKey(last)) {
            send(exchange, 200, pods.get(last));
        } else if (path.startsWith(DEPLOYMENTS) && deployments.containsKey(last)) {
            send(exchange, 200, json("""
                    {'apiVersion': 'apps/v1', 'kind': 'Deployment', 'metadata': {'name': '%1$s', 'namespace': 'shop'},
                     'spec': {'replicas': %2$d, 'selector': {'matchLabels': {'app': '%1$s'}},
                       'strategy': {'type': 'RollingUpdate', 'rollingUpdate': {'maxSurge': '25%%'}}}}
                    """.formatted(last, deployments.get(last))));
        } else {
            refuse(exchange, 404, "NotFound", last + " not found");
        }
    }

    /** It keeps no history, so in place of what happened since the client's list it repeats one pod. */
    private synchronized void watch(HttpExchange exchange, String query) throws IOException {
        exchange.sendResponseHeaders(200, 0);
        watchers.add(exchange);
        select(query).stream().findFirst().ifPresent(pod -> announce("MODIFIED", pod));
    }

    /** It understands {@code app=NAME} and {@code metadata.name=NAME}. */
    private List<ObjectNode> select(String query) {
        List<String> pairs = List.of(query.split("&", -1));
        return pods.values().stream()
                .filter(pod -> pairs.stream()
                        .filter(pair -> pair.matches("(label|field)Selector=.*"))
                        .allMatch(pair -> pair.equals("labelSelector=app="
                                        + pod.at("/metadata/labels/app").asString())
                                || pair.equals("fieldSelector=metadata.name="
                                        + pod.at("/metadata/name").asString())))
                .toList();
    }

    private void docker(HttpExchange exchange, String path) throws IOException {
        String name = path.replaceFirst(".*/containers/([^/]*).*", "$1");
        exchange.getResponseHeaders().set("Api-Version", "1.44");
        if (path.equals("/_ping")) {
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        } else if (name.equals("json")) {
            Stream<String> rows = containers.stream()
                    .filter(running)
                    .map(one -> "{'Id': 'c0ffee', 'Names': ['/%s'], 'Image': 'shop:1', 'Labels': {%s}}"
                            .formatted(one, composeLabels(one)));
            send(exchange, 200, json(rows.collect(Collectors.joining(",", "[", "]"))));
        } else if (!containers.contains(name)) {
            send(exchange, 404, json("{'message': 'No such container: " + name + "'}"));
        } else if (path.endsWith("/json")) {
            send(exchange, 200, json("{'Id': 'c0ffee', 'State': {}, 'Config': {}}"));
        } else {
            requests.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            send(exchange, 409, json("{'message': 'container c0ffee is not running'}"));
        }
    }

    private static String composeLabels(String name) {
        return name.matches("shop-\\w+-\\d+")
                ? "'com.docker.compose.project': 'shop', 'com.docker.compose.service': '" + name.split("-", -1)[1] + "'"
                : "";
    }

    private static String resources(String version, String plural, String kind, String shortName) {
        return """
                {'kind': 'APIResourceList', 'groupVersion': '%s', 'resources': [{'name': '%s', 'singularName': '',
                 'namespaced': true, 'kind': '%s', 'verbs': ['get', 'list', 'watch'], 'shortNames': ['%s']}]}
                """.formatted(version, plural, kind, shortName);
    }

    private static void refuse(HttpExchange exchange, int code, String reason, String message) throws IOException {
        send(exchange, code, json("""
                {'kind': 'Status', 'apiVersion': 'v1', 'status': 'Failure', 'code': %d, 'reason': '%s', 'message': '%s'}
                """.formatted(code, reason, message)));
    }

    private static JsonNode json(String withApostrophes) {
        return JsonMapper.shared().readTree(withApostrophes.replace('\'', '"'));
    }

    private static void send(HttpExchange exchange, int code, JsonNode body) throws IOException {
        try (exchange) {
            byte[] bytes = body.toString().getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(code, bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
