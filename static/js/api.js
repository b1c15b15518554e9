// The OpenAPI page. Its trial requests carry the session's cookie, and so need the CSRF token.
const domNode = document.getElementById("swagger-ui");
document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
SwaggerUIBundle({
  ...JSON.parse(domNode.dataset.settings),
  domNode,
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = domNode.dataset.csrf;
    return request;
  },
});
