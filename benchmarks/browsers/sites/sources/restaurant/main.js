import $ from "jquery";
import "slick-carousel";

$(".slides").slick({ fade: true, dots: true, arrows: false });
$(".plates").slick({
  centerMode: true,
  slidesToShow: 3,
  responsive: [{ breakpoint: 700, settings: { slidesToShow: 1 } }],
});
$(() => $("#loader").fadeOut(300));
