#include "server/ops/http_client.h"

#include <curl/curl.h>

#include "server/transport/listener.h"

static const long timeout_ms = 2000;

static size_t append_response(const char *data, size_t size, size_t count, void *response) {
  if (response != NULL) {
    bytes_append(response, data, size * count);
  }
  return size * count;
}

static bool perform_request(const char *method, const char *address, const char *path,
                            const char *json, Bytes *response, Status *status) {
  const char *socket_path = listener_unix_path(address);
  char error[CURL_ERROR_SIZE] = "";
  Bytes url = {0};
  bytes_print(&url, "http://%s%s%c", socket_path != NULL ? "localhost" : address, path, '\0');
  struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
  CURL *curl = curl_easy_init();
  curl_easy_setopt(curl, CURLOPT_URL, (char *)url.data);
  curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, socket_path);
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
  curl_easy_setopt(curl, CURLOPT_PROXY, ""); // ignore any proxy in the environment
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout_ms);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, error);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_response);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, response);
  if (json != NULL) {
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json);
  }
  bool ok =
      curl_easy_perform(curl) == CURLE_OK ||
      status_fail(status, STATUS_UNAVAILABLE, "", "%s %s at %s: %s", method, path, address, error);
  curl_easy_cleanup(curl);
  curl_slist_free_all(headers);
  bytes_free(&url);
  return ok;
}

bool http_client_request(const char *method, const char *address, const char *path,
                         const char *json, Status *status) {
  return perform_request(method, address, path, json, NULL, status);
}

bool http_client_get(const char *address, const char *path, Bytes *response, Status *status) {
  return perform_request("GET", address, path, NULL, response, status);
}
