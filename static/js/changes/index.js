// The one way in which this site's pages change. base.html loads it, and every page also works without it.
//
// Every POST form is sent by htmx, one at a time. These attributes say more:
//
//   data-in-place="#a, #b"    On a form, its button, an element around it, or a link: stay on the page, and replace
//                             these elements with the answer's. Without it, the answer is the next page.
//   data-press-on="change"    On a button: press it when a field of its form changes, or with "input" as people type.
//   data-draft                On a text field with an id: what is typed in it outlasts a replacement, as in a textarea.
//   data-download             On a form whose answer is a file: leave the form to the browser.
//   data-poll="URL"           See polling.js.
//
// Ordinary hx-get attributes work too, and share the reporting of failures. The server's half is recex/submissions/.

import "./answers.js";
import "./forms.js";
import "./polling.js";
