---- MODULE HTML ----
LOCAL INSTANCE Sequences
LOCAL INSTANCE SequencesExt
\* Empty texts at the start are left out.
LOCAL Joined(texts, between) == FoldLeft(LAMBDA all, text : IF all # "" THEN all \o between \o text ELSE text, "", texts)
LOCAL Lines(texts) == Joined(texts, "\n")
LOCAL Block(open, lines, close) == Lines(<<open, Lines(lines), close>>)
LOCAL Quoted(text) == "\"" \o text \o "\""
LOCAL Opening(tag, id, rest) == "<" \o tag \o " id=" \o Quoted(id) \o rest \o ">"
LOCAL Classes(first, others) == " class=" \o Quoted(first \o " " \o Joined(others, " "))

HTMLFill(template, pairs) == FoldLeft(LAMBDA text, pair : ReplaceFirstSubSeq(pair[2], pair[1], text), template, pairs)
HTMLNewLine == "<br>"

HTMLAttribute(name, value) == name \o ": " \o value \o ";"
HTMLClass(selector, attributes) == Block(selector \o " {", attributes, "}")
HTMLSize(width, height) == HTMLAttribute("width", width) \o " " \o HTMLAttribute("height", height)
HTMLFlexCenterAttributes == "display: flex;\nalign-items: center;\njustify-content: center;"
HTMLDefaultStyle == Lines(<<HTMLClass(".default_grid", <<"display: grid;">>),
                            HTMLClass(".default_box", <<"border: 1px solid black;">>),
                            HTMLClass(".default_circle", <<"border-radius: 50%;">>)>>)
HTMLStyleSheet(classes) == Block("<style type=\"text/css\">\n" \o HTMLDefaultStyle, classes, "</style>")

HTMLLink(file, relation) == "<link href=" \o Quoted(file) \o " rel=" \o Quoted(relation) \o "/>"
HTMLHeader(title, links, classes) ==
    Block("<head>\n<meta charset=\"UTF-8\">\n<title>" \o title \o "</title>", links,
          HTMLStyleSheet(classes) \o "\n</head>")
HTMLBody(text) == Block("<body>", <<text>>, "</body>")
HTMLDocument(header, body, scripts) == Block(Lines(<<"<!DOCTYPE html>\n<html>", header, body>>), scripts, "</html>")

HTMLFrame(id, children) == Block(Opening("div", id, ""), children, "</div>")
HTMLGridContainer(id, classes, children) ==
    Block(Opening("div", id, Classes("default_grid", classes)), children, "</div>")
HTMLBox(id, classes, size, children) ==
    Block(Opening("div", id, Classes("default_box", classes) \o " style=" \o Quoted(size)), children, "</div>")
HTMLCircle(id, classes, size, children) == HTMLBox(id, Cons("default_circle", classes), size, children)
HTMLText(id, text) == Block(Opening("span", id, ""), <<text>>, "</span>")
HTMLSVG(id, view, size, text) ==
    Block(Opening("svg", id, " viewBox=" \o Quoted(view) \o " style=" \o Quoted(size)), <<text>>, "</svg>")

HTMLScript(lines) == Block("<script>", lines, "</script>")
HTMLScriptFile(file) == "<script src=" \o Quoted(file) \o "></script>"
HTMLJSLineElems(from, to) ==
    LET Element(id) == "document.getElementById(" \o Quoted(id) \o ")" IN Element(from) \o ", " \o Element(to)
LOCAL Arrow(from, to, gap, color, rest) ==
    "new LeaderLine(" \o HTMLJSLineElems(from, to) \o gap \o "{color: '" \o color \o "', size: " \o rest \o "})"
HTMLJSLine(from, to, color, size) == Arrow(from, to, ", ", color, size)
HTMLJSLineDash(from, to, color, size) == Arrow(from, to, ",  ", color, size \o ", dash: true")
HTMLJSKeyListener(handlers) ==
    Block("window.onkeyup = function(event) {\nlet key = event.key.toUpperCase();", handlers, "}")
HTMLJSNavigationKey(key, file) ==
    Block("if(key == '" \o key \o "'){", <<"window.location.replace(" \o Quoted(file) \o ");">>, "}")
====
