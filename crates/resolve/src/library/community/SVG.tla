---- MODULE SVG ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE Integers
LOCAL INSTANCE TLC
LOCAL INSTANCE FiniteSets
\* Built into the evaluator: these bodies only give each operator its level.
SVGElemToString(element) == TRUE
NodeOfRingNetwork(cx, cy, radius, index, count) == TRUE
NodesOfDirectedMultiGraph(nodes, edges, options) == <<nodes, edges, options>>
PointOnLine(from, to, parts) == <<from, to, parts>>

\* Strings rank in the order of this text, and attributes are written in the order of their ranks.
SVGElem(tag, attrs, children, text) == [name |-> tag, attrs |-> attrs, children |-> children, innerText |-> text]
Line(x1, y1, x2, y2, attrs) ==
    SVGElem("line", [x1 |-> ToString(x1), y1 |-> ToString(y1), x2 |-> ToString(x2), y2 |-> ToString(y2)] @@ attrs,
            <<>>, "")
Circle(cx, cy, r, attrs) ==
    SVGElem("circle", [cx |-> ToString(cx), cy |-> ToString(cy), r |-> ToString(r)] @@ attrs, <<>>, "")
LOCAL At(x, y) == [x |-> ToString(x), y |-> ToString(y)]
LOCAL Box(x, y, width, height) == At(x, y) @@ [width |-> ToString(width), height |-> ToString(height)]
Rect(x, y, width, height, attrs) == SVGElem("rect", Box(x, y, width, height) @@ attrs, <<>>, "")
Text(x, y, text, attrs) == SVGElem("text", At(x, y) @@ attrs, <<>>, text)
Image(x, y, width, height, link, attrs) ==
    LET source == "xlink:href" :> link IN SVGElem("image", source @@ Box(x, y, width, height) @@ attrs, <<>>, "")
Group(children, attrs) == SVGElem("g", attrs, children, "")
Svg(children, attrs) == SVGElem("svg", attrs, children, "")
SVGDoc(child, x, y, width, height, attrs) ==
    LET namespaces == "xmlns:xlink" :> "http://www.w3.org/1999/xlink" @@ "xmlns" :> "http://www.w3.org/2000/svg"
        view == "viewBox" :> ToString(x) \o " " \o ToString(y) \o " " \o ToString(width) \o " " \o ToString(height)
    IN Svg(<<child>>, namespaces @@ view @@ attrs)
SVGSerialize(element, prefix, frame) ==
    LET Files == INSTANCE IOUtils
        file == prefix \o Files!zeroPadN(frame, 3) \o ".svg"
        options == [format |-> "TXT", charset |-> "UTF-8", openOptions |-> <<"WRITE", "CREATE", "TRUNCATE_EXISTING">>]
    IN Files!Serialize(SVGElemToString(element), file, options)
====
